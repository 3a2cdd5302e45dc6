format: 1
name: sample-core
revision: r2p0
isa: 0.58.3
