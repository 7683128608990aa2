# A toolchain file: `cmake --toolchain dagcc-armv7.cmake` builds a C project for ARM with dagcc.
set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(dagcc_triple arm-linux-gnueabihf)
set(dagcc_emulator qemu-arm)
include(${CMAKE_CURRENT_LIST_DIR}/DagccToolchain.cmake)
