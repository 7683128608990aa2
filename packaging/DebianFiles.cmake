# Adds what Debian's policy asks of a package and no other installation needs. `cpack` runs this on
# the staged files.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${share}/doc/dagcc/changelog "\
dagcc (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * CHANGELOG.md, beside this file, has the changes and how to upgrade.

 -- ${CPACK_PACKAGE_CONTACT}  ${now}
")
file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip --best --no-name ${share}/doc/dagcc/changelog ${pages}
                COMMAND_ERROR_IS_FATAL ANY)

if(NOT CPACK_DEBIAN_PACKAGE_SHLIBDEPS)
  file(WRITE ${share}/lintian/overrides/dagcc "\
# On purpose: loading shared libraries would take longer than compiling a small file.
dagcc: statically-linked-binary [usr/bin/dagcc]
")
endif()

# Whatever the packager's umask is.
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY}/usr
                COMMAND_ERROR_IS_FATAL ANY)
