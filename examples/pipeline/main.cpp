// The clock. A testbench without delays runs several times faster under Verilator.
#include "Vtestbench.h"

int main(int count, char **arguments)
{
    VerilatedContext context;
    context.commandArgs(count, arguments);
    context.fatalOnError(false);
    Vtestbench testbench(&context);
    for (testbench.clock = 0; !context.gotFinish(); testbench.clock ^= 1)
        testbench.eval();
    testbench.final();
    return context.gotError();
}
