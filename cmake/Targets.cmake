# What all our own targets have in common.

# Large batches compile each heavy header once; two of them keep two cores busy.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32 CACHE STRING "Source files in each unity file")

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(HOLDCHECK_SANITIZE)
    add_compile_options(-fsanitize=${HOLDCHECK_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${HOLDCHECK_SANITIZE})
endif()

# GCC clears a small struct with `rep stos`, which takes longer to start than plain stores take in all.
include(CheckCXXCompilerFlag)
set(HOLDCHECK_MEMSET_FLAG -mmemset-strategy=libcall:-1:noalign)
check_cxx_compiler_flag(${HOLDCHECK_MEMSET_FLAG} HOLDCHECK_HAS_MEMSET_FLAG)
if(HOLDCHECK_HAS_MEMSET_FLAG)
    add_compile_options(${HOLDCHECK_MEMSET_FLAG})
endif()

function(holdcheck_configure target)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
    # Designated initialisers that leave the other members at their defaults are house style.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
        $<$<BOOL:${HOLDCHECK_WERROR}>:-Werror>
        # GCC 12 reports impossible overlaps and overflows inside std::string (GCC bug 105329).
        # It also takes a variable declared in the condition of a `for` to be dead in its increment.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized -Wno-dangling-pointer>
        # In a unity build GCC takes every source file for a header.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Makes the library holdcheck_NAME of every source file in and below the current folder.
function(holdcheck_library name)
    cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE;EXCLUDE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
    if(ARG_EXCLUDE)
        list(REMOVE_ITEM sources ${ARG_EXCLUDE})
    endif()
    add_library(holdcheck_${name} STATIC ${sources})
    set_target_properties(holdcheck_${name} PROPERTIES LINKER_LANGUAGE CXX)
    holdcheck_configure(holdcheck_${name})
    target_link_libraries(holdcheck_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# Lets TARGET's sources write `#include "FILE.inc"` to get the text of FILE as a string literal.
function(holdcheck_embed target)
    set(folder ${PROJECT_BINARY_DIR}/embedded/${target})
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
        file(READ ${file} text)
        get_filename_component(name ${file} NAME)
        file(CONFIGURE OUTPUT ${folder}/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
    target_compile_options(${target} PRIVATE -Wno-overlength-strings)
endfunction()

# Adds the code that ANTLR generates from GRAMMAR to TARGET. USER is the one source file that includes it.
function(holdcheck_grammar target grammar user)
    get_filename_component(name ${grammar} NAME_WE)
    get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR}/${grammar} DIRECTORY)
    set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
    set(lazy ${PROJECT_SOURCE_DIR}/cmake/LazyGrammar.cmake)
    add_custom_command(
        OUTPUT ${generated}/${name}.cpp ${generated}/${name}.h
        COMMAND ${ANTLR4_TOOL} -Dlanguage=Cpp -Werror -no-listener -package holdcheck::generated -o ${generated} ${name}.g4
        COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DFILE=${generated}/${name}.cpp -P ${lazy}
        WORKING_DIRECTORY ${folder}
        DEPENDS ${grammar} ${lazy}
        COMMENT "Generating ${name}.cpp")
    target_sources(${target} PRIVATE ${generated}/${name}.cpp ${generated}/${name}.h)
    target_include_directories(${target} SYSTEM PRIVATE ${generated})

    # ANTLR 4.7 writes u8"" literals as C++17 understood them, and its headers undefine EOF.
    set_source_files_properties(${generated}/${name}.cpp PROPERTIES COMPILE_OPTIONS "-w;-fno-char8_t")
    set_source_files_properties(${generated}/${name}.cpp ${user} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
