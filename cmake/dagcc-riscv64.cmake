# A toolchain file: `cmake --toolchain dagcc-riscv64.cmake` builds a C project for RISC-V with dagcc.
set(CMAKE_SYSTEM_PROCESSOR riscv64)
set(dagcc_triple riscv64-linux-gnu)
set(dagcc_emulator qemu-riscv64)
include(${CMAKE_CURRENT_LIST_DIR}/DagccToolchain.cmake)

# As a part of the compiler's command, the flag survives a project's own CMAKE_C_FLAGS.
list(APPEND CMAKE_C_COMPILER --target=riscv64)
list(REMOVE_DUPLICATES CMAKE_C_COMPILER)
