format: 1
names:
  pc: rvfi.pc_rdata
  wb_data: rd_wdata
loose_markers: false
