// Calls each function of the package for the program of t/bindings/benches, as a core would.
module replay import pto_lockstep_pkg::*; ();
  chandle machine, check;
  longint unsigned pc, cycle = 100;
  string elf, fault;

  function automatic pto_retired_t plain(int length);
    plain = '0;
    plain.pc = pc;
    plain.len = 4'(length);
    for (int i = 0; i < length; i++) plain.insn[8 * i +: 8] = 8'(pto_get(machine, "mem8", pc + 64'(i)));
    plain.next_pc = pc + 64'(length);
  endfunction

  function automatic pto_retired_t writing(pto_retired_t retired, int number, longint unsigned value);
    {retired.wb_valid, retired.wb_rd, retired.wb_data} = {1'b1, 5'(number), value};
    return retired;
  endfunction

  function automatic pto_retired_t accessing(pto_retired_t retired, bit is_store,
                                             longint unsigned address, data);
    {retired.mem_valid, retired.mem_is_store, retired.mem_size} = {1'b1, is_store, 4'd4};
    {retired.mem_addr, retired.mem_wdata, retired.mem_rdata} = {address, data, data};
    return retired;
  endfunction

  function automatic void stop_unless_running(pto_verdict_e verdict);
    if (verdict == PTO_RUNNING) return;
    verdict = pto_finish(check);
    $display("%s", pto_report(check));
    if (verdict != PTO_PASS) $fatal(1, "%s", verdict.name());
  endfunction

  function automatic void retire(pto_retired_t retired);
    stop_unless_running(pto_retire(
        check, cycle, retired.pc, retired.insn, retired.len, retired.next_pc, retired.wb_valid,
        retired.wb_rd, retired.wb_data, retired.mem_valid, retired.mem_is_store, retired.mem_addr,
        retired.mem_size, retired.mem_wdata, retired.mem_rdata,
        .seq(fault == "order" && cycle == 103 ? 0 : cycle)));
    pc = retired.next_pc;
    cycle++;
  endfunction

  initial begin
    if (!$value$plusargs("elf=%s", elf)) $fatal(1, "no program");
    if (!$value$plusargs("fault=%s", fault)) fault = "";
    machine = pto_load(elf);
    pto_set(machine, "gpr", 2, 'h2000);
    pto_set(machine, "sysreg", 'hf01, 'h1008);
    pc = pto_get(machine, "tpc");
    check = pto_start(machine, "return-reads-ra", "traparg0");

    stop_unless_running(pto_interrupt(check, cycle, fault == "interrupt" ? pc + 4 : pc, 3));
    stop_unless_running(pto_platform_trap(check, cycle, 'h1008, 35, 'h77));
    pc = 'h1008;
    retire(plain(2));
    pto_clocks(check, 500, 900);
    retire(writing(plain(4), 3, fault == "clock" ? 500 : 900));
    pto_device_value(check, 'h2000, 4, 'h3f800000);
    retire(writing(accessing(plain(4), 0, 'h2000, 'h3f800000), 3, 'h3f800000));
    pto_device_range(check, 'h2000, 'h2003);
    retire(writing(accessing(plain(4), 0, 'h2000, 7), 3, fault == "order" ? 8 : 7));

    pto_save(check, "saved");
    pto_close(check);
    check = pto_restore("saved", "", "traparg0");
    if (pto_get(pto_model(check), "gpr", 3) != 7) $fatal(1, "a1 was not restored");

    pto_write_memory(check, 'h2000, 4, 'h40000000);
    retire(plain(4));
    repeat (2) retire(plain(2));
    repeat (3) retire(plain(4));
    stop_unless_running(pto_tile_element(check, cycle, 0, 0, fault == "tile" ? 1 : 'h40000000));

    retire(writing(plain(4), 20, 'h10009000));
    retire(writing(plain(4), 21, 'h5000));
    retire(writing(plain(4), 21, 'h5555));
    retire(accessing(plain(4), 1, 'h10009000, 'h5555));
    $finish;
  end
endmodule
