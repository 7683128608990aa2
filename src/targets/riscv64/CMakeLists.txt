dagcc_library(riscv64 DEPENDS codegen)
