format: 1
name: sample-core
revision: r1p0
isa: 0.58.3
features: [commands, alu]
mnemonics: [TLOAD]
data_types: [FP32, U32, U64]
ram_base: 0x80000000
entry: ram+0x10000
finisher: 0x10009000
