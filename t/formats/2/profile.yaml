format: 1
name: sample
revision: "2"
isa: 0.58.3
readings: [late-datr-accepted]
