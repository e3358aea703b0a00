# Finds every third-party library and names it deps::NAME.

# In the environment of environment.yml, its headers must win over the system's.
if(DEFINED ENV{CONDA_PREFIX} AND EXISTS $ENV{CONDA_PREFIX}/bin/antlr4)
    list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
endif()

# A library that may come as an archive, so that the binary needs no more than libc where possible.
# HOLDCHECK_THIRD_PARTY collects the files found.
function(holdcheck_find_library name header library)
    find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN} REQUIRED)
    if(HOLDCHECK_STATIC)
        find_library(${name}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
    else()
        find_library(${name}_LIBRARY ${library} REQUIRED)
    endif()
    add_library(deps::${name} INTERFACE IMPORTED)
    target_include_directories(deps::${name} INTERFACE ${${name}_INCLUDE_DIR})
    target_link_libraries(deps::${name} INTERFACE ${${name}_LIBRARY})
    set(HOLDCHECK_THIRD_PARTY ${HOLDCHECK_THIRD_PARTY} ${${name}_LIBRARY} PARENT_SCOPE)
endfunction()

holdcheck_find_library(antlr antlr4-runtime.h antlr4-runtime antlr4-runtime)
include(cmake/AntlrTool.cmake)
holdcheck_find_library(pcre2 pcre2.h pcre2-8)
holdcheck_find_library(pugixml pugixml.hpp pugixml)
holdcheck_find_library(yaml yaml-cpp/yaml.h yaml-cpp)
holdcheck_find_library(zlib zlib.h z)
holdcheck_find_library(zstd zstd.h zstd)

find_package(Boost CONFIG REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(deps::fmt INTERFACE IMPORTED)
target_link_libraries(deps::fmt INTERFACE $<IF:$<BOOL:${HOLDCHECK_STATIC}>,fmt::fmt-header-only,fmt::fmt>)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    # Keeps fmt::format() in <fmt/core.h>, where older versions have it.
    target_compile_definitions(deps::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
