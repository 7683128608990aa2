# What the toolchain files share. -DCMAKE_C_COMPILER=PATH names a dagcc that is neither beside this
# file nor on the path.
set(CMAKE_SYSTEM_NAME Linux)

# This file lies in cmake/ of a checkout, or in lib/cmake/dagcc or lib/ARCH/cmake/dagcc.
find_program(CMAKE_C_COMPILER dagcc REQUIRED
             HINTS ${CMAKE_CURRENT_LIST_DIR}/../build ${CMAKE_CURRENT_LIST_DIR}/../../../bin
                   ${CMAKE_CURRENT_LIST_DIR}/../../../../bin)
foreach(tool ar ranlib nm strip objcopy objdump)
  string(TOUPPER ${tool} variable)
  find_program(CMAKE_${variable} ${dagcc_triple}-${tool} REQUIRED)
endforeach()

set(CMAKE_CROSSCOMPILING_EMULATOR ${dagcc_emulator} -L /usr/${dagcc_triple})
set(CMAKE_LIBRARY_ARCHITECTURE ${dagcc_triple})
list(APPEND CMAKE_FIND_ROOT_PATH /usr/${dagcc_triple})
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind LIBRARY INCLUDE PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
