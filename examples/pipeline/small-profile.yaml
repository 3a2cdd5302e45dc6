# A few of the core's instructions, for a quick certificate. profile.yaml has them all.
format: 1
name: pipeline-example
revision: r2
isa: 0.58.3
mnemonics: [ADD, LDI, SDI]
