# dagcc_add_golden_test(NAME FOLDER folder [TARGET target] [LISTINGS folder] [FLAGS flag...])
#
# Adds a test that runs `dagcc golden` on a folder of C files. Building the target
# `dagcc-update-goldens` rewrites the stored listings of all such tests. Relative paths, in FLAGS
# too, start at the current source folder.
function(dagcc_add_golden_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "FOLDER;TARGET;LISTINGS" "FLAGS")
  if(NOT DEFINED ARG_FOLDER OR DEFINED ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: dagcc_add_golden_test(NAME FOLDER folder [TARGET target] "
                        "[LISTINGS folder] [FLAGS flag...])")
  endif()
  set(command $<TARGET_FILE:dagcc::dagcc> golden ${ARG_FOLDER} ${ARG_FLAGS})
  if(DEFINED ARG_TARGET)
    list(APPEND command --target=${ARG_TARGET})
  endif()
  if(DEFINED ARG_LISTINGS)
    list(APPEND command --listings=${ARG_LISTINGS})
  endif()
  add_test(NAME ${name} COMMAND ${command} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

  # A test's name may hold anything, and need be unique only in its folder.
  string(MD5 key "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_target(dagcc-update-${key} COMMAND ${command} --update
                    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                    COMMENT "Updating the listings of ${name}" VERBATIM)
  if(NOT TARGET dagcc-update-goldens)
    add_custom_target(dagcc-update-goldens)
  endif()
  add_dependencies(dagcc-update-goldens dagcc-update-${key})
endfunction()
