holdcheck_library(grammar PUBLIC holdcheck_htcondor PRIVATE deps::antlr Threads::Threads)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
    OUTPUT ${generated}/ClassAd.cpp ${generated}/ClassAd.h
    COMMAND ${ANTLR4_TOOL} -Dlanguage=Cpp -Werror -no-listener -package holdcheck::generated -o ${generated} ClassAd.g4
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ClassAd.g4
    COMMENT "Generating the ClassAd parser")
target_sources(holdcheck_grammar PRIVATE ${generated}/ClassAd.cpp ${generated}/ClassAd.h)
target_include_directories(holdcheck_grammar SYSTEM PRIVATE ${generated})

# ANTLR 4.7 writes u8"" literals as C++17 understood them, and its headers undefine EOF.
set_source_files_properties(${generated}/ClassAd.cpp PROPERTIES COMPILE_OPTIONS "-w;-fno-char8_t")
set_source_files_properties(${generated}/ClassAd.cpp parse_tree.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
