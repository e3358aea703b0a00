holdcheck_library(cli
    PUBLIC holdcheck_commands holdcheck_server nlohmann_json::nlohmann_json
    PRIVATE CLI11::CLI11 deps::pugixml Threads::Threads
    EXCLUDE main.cpp)
target_compile_definitions(holdcheck_cli PRIVATE HOLDCHECK_VERSION="${PROJECT_VERSION}")
set_source_files_properties(command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# commands/NAME.cpp defines NAMECommand().
file(GLOB commands CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/commands commands/*.cpp)
list(TRANSFORM commands REPLACE "(.*)\\.cpp" "HOLDCHECK_COMMAND(\\1Command)")
list(JOIN commands "\n" commands)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/command_list.inc CONTENT "@commands@\n" @ONLY)
target_include_directories(holdcheck_cli PRIVATE ${PROJECT_BINARY_DIR}/generated)

file(GLOB assets CONFIGURE_DEPENDS assets/*)
holdcheck_embed(holdcheck_cli ${assets})

add_executable(holdcheck main.cpp)
holdcheck_configure(holdcheck)
target_link_libraries(holdcheck PRIVATE holdcheck_cli)
set_target_properties(holdcheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# With every library as an archive the program needs nothing of the system, and runs on any Linux.
include(CheckLinkerFlag)
check_linker_flag(CXX -static HOLDCHECK_CAN_LINK_STATICALLY)
set(HOLDCHECK_IS_PORTABLE OFF CACHE INTERNAL "")
if(HOLDCHECK_STATIC AND HOLDCHECK_CAN_LINK_STATICALLY AND NOT HOLDCHECK_SANITIZE
        AND NOT HOLDCHECK_THIRD_PARTY MATCHES "\\.so")
    set(HOLDCHECK_IS_PORTABLE ON CACHE INTERNAL "")
    target_link_options(holdcheck PRIVATE -static)
elseif(HOLDCHECK_STATIC AND NOT APPLE AND NOT HOLDCHECK_THIRD_PARTY MATCHES "(antlr4-runtime|pugixml|yaml-cpp)\\.so")
    # A shared C++ library would bring a second C++ runtime.
    target_link_options(holdcheck PRIVATE -static-libstdc++ -static-libgcc)
endif()
