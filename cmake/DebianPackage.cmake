# The Debian package that `cpack` makes of the installed files.
set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/DebianFiles.cmake)
set(CPACK_PACKAGE_CONTACT "The dagcc maintainers <dagcc@example.org>"
    CACHE STRING "The package's maintainer. The default's address is a placeholder")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION [[
dagcc is a retargetable C compiler that is written to be read, for compiler
courses. It has its own SSA IR and SelectionDAG, a Sunway simulator, an
interpreter that finds undefined behaviour, and a diff for assembly.

The recommended packages link and run ARM and RISC-V programs.]])

set(recommended qemu-user gcc-arm-linux-gnueabihf libc6-dev-armhf-cross
                gcc-riscv64-linux-gnu libc6-dev-riscv64-cross)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, gdb-multiarch")
get_target_property(link_options dagcc LINK_OPTIONS)
if(NOT "-static" IN_LIST link_options)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

include(CPack)
