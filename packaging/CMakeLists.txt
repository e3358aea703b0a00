# What `cmake --install` installs, and the .deb, .rpm and tarball that CPack makes of it.
include(GNUInstallDirs)

add_executable(write_manual write_manual.cpp)
holdcheck_configure(write_manual)
target_link_libraries(write_manual PRIVATE holdcheck_cli)
set(manual ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
    OUTPUT holdcheck.1 holdcheck.bash _holdcheck holdcheck.fish
    COMMAND write_manual ${manual}
    DEPENDS write_manual
    COMMENT "Writing the man page and shell completions")
add_custom_target(installed ALL DEPENDS holdcheck.1 holdcheck.bash _holdcheck holdcheck.fish)
add_dependencies(installed holdcheck holdcheck_api notices)

# One file of each library that the program has parts of.
set(contained ${HOLDCHECK_THIRD_PARTY})
foreach(header boost/version.hpp CLI/CLI.hpp fmt/core.h nlohmann/json.hpp)
    find_file(found_${header} ${header} REQUIRED)
    list(APPEND contained ${found_${header}})
endforeach()
foreach(runtime libc.a libstdc++.a)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${runtime}
        OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND contained ${file})
endforeach()
add_custom_command(
    OUTPUT THIRD-PARTY-NOTICES
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/notices.sh THIRD-PARTY-NOTICES ${contained}
    DEPENDS notices.sh
    COMMENT "Gathering the libraries' notices")
add_custom_target(notices DEPENDS THIRD-PARTY-NOTICES)

# Shared libraries outside the system's folders, such as a conda environment's, must still be found once installed.
set_target_properties(holdcheck PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS holdcheck)

set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${manual}/holdcheck.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/holdcheck.bash DESTINATION ${data}/bash-completion/completions RENAME holdcheck)
install(FILES ${manual}/_holdcheck DESTINATION ${data}/zsh/site-functions)
install(FILES ${manual}/_holdcheck DESTINATION ${data}/zsh/vendor-completions)  # Where Debian's zsh looks.
install(FILES ${manual}/holdcheck.fish DESTINATION ${data}/fish/vendor_completions.d)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/THIRD-PARTY-NOTICES DESTINATION ${data}/holdcheck)
# Laid out as in the checkout, so that the manual's links and examples work from there.
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${data}/holdcheck OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/policies DESTINATION ${data}/holdcheck OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/api/example DESTINATION ${data}/holdcheck/api)

include(library.cmake)

find_package(Git QUIET)
execute_process(COMMAND ${GIT_EXECUTABLE} log -1 "--format=%cn <%ce>" WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    OUTPUT_VARIABLE last_committer OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
set(CPACK_PACKAGE_CONTACT "${last_committer}" CACHE STRING "The maintainer that the .deb names")
set(CPACK_GENERATOR DEB RPM TGZ)
set(CPACK_PACKAGE_DESCRIPTION "Lints, simulates, explains, tests and backtests the hold, release and remove
policies of submit files and pool configuration, without a pool.")
set(CPACK_PACKAGE_FILE_NAME holdcheck-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
string(TOLOWER ${CPACK_PACKAGE_FILE_NAME} CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_VENDOR holdcheck)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS z3)
if(NOT HOLDCHECK_IS_PORTABLE)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()
set(CPACK_RPM_FILE_NAME RPM-DEFAULT)
set(CPACK_RPM_PACKAGE_DESCRIPTION ${CPACK_PACKAGE_DESCRIPTION})
set(CPACK_RPM_PACKAGE_SUGGESTS z3)
set(CPACK_RPM_PACKAGE_AUTOREQPROV OFF)
set(CPACK_RPM_SPEC_MORE_DEFINE "%define _build_id_links none")
# These belong to other packages, and rpm refuses a second owner with other permissions.
set(shared_folders man man/man1 bash-completion bash-completion/completions zsh zsh/site-functions fish
    fish/vendor_completions.d)
list(TRANSFORM shared_folders PREPEND /usr/share/ OUTPUT_VARIABLE CPACK_RPM_EXCLUDE_FROM_AUTO_FILELIST_ADDITION)
include(CPack)
