# What `cmake --install` delivers. The C headers need no rule: they are in the program.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(config_folder ${CMAKE_INSTALL_LIBDIR}/cmake/dagcc)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS dagcc EXPORT dagccProgram)
# Under these names it compiles for that target, as `configure --host=TRIPLE` expects.
foreach(triple arm-linux-gnueabihf sw_64-linux-gnu riscv64-linux-gnu)
  set(alias ${PROJECT_BINARY_DIR}/names/${triple}-dagcc)
  file(CONFIGURE OUTPUT ${alias}.1 CONTENT ".so man1/dagcc.1\n")
  file(CREATE_LINK dagcc ${alias} SYMBOLIC)
  install(FILES ${alias} TYPE BIN)
  install(FILES ${alias}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
install(EXPORT dagccProgram NAMESPACE dagcc:: DESTINATION ${config_folder})
write_basic_package_version_file(dagccConfigVersion.cmake
                                 COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/dagccConfig.cmake cmake/DagccGolden.cmake
              ${PROJECT_BINARY_DIR}/dagccConfigVersion.cmake DESTINATION ${config_folder})
install(FILES cmake/DagccToolchain.cmake cmake/dagcc-armv7.cmake cmake/dagcc-riscv64.cmake
        DESTINATION ${config_folder})

configure_file(packaging/dagcc.1.in dagcc.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/dagcc.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/dagcc.bash RENAME dagcc
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
# Debian's zsh looks in the first of these below /usr, and in the second below /usr/local.
foreach(folder vendor-completions site-functions)
  install(FILES packaging/dagcc.zsh RENAME _dagcc DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder})
endforeach()
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

# Only on request, since these change with the compiler's insides.
get_property(libraries GLOBAL PROPERTY DAGCC_LIBRARIES)
set(on_request COMPONENT libraries EXCLUDE_FROM_ALL)
install(TARGETS ${libraries} EXPORT dagccLibraries ARCHIVE ${on_request}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/dagcc)
install(EXPORT dagccLibraries NAMESPACE dagcc:: DESTINATION ${config_folder} ${on_request})
install(DIRECTORY src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/dagcc ${on_request}
        FILES_MATCHING PATTERN *.h)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/DebianPackage.cmake)
endif()
