cmake_minimum_required(VERSION 3.22)
project(holdcheck VERSION 0.1.0 DESCRIPTION "Predicts what HTCondor will do with a job policy" LANGUAGES CXX)

option(HOLDCHECK_TESTS "Build the tests" ON)
option(HOLDCHECK_FUZZ "Build the fuzzers; needs clang" OFF)
option(HOLDCHECK_STATIC "Link libraries statically where an archive exists" ON)
option(HOLDCHECK_WERROR "Treat warnings as errors" OFF)
set(HOLDCHECK_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")
set(HOLDCHECK_REFERENCE "" CACHE PATH "An HTCondor installation; builds bench/ against it")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

# Each folder uses only those above it.
set(HOLDCHECK_LIBRARIES
    base htcondor grammar evaluator readers policy simulator linter prover explainer backtester tester commands server api)
foreach(folder IN LISTS HOLDCHECK_LIBRARIES)
    add_subdirectory(${folder})
endforeach()
add_subdirectory(cli)

add_subdirectory(packaging)

if(HOLDCHECK_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(HOLDCHECK_FUZZ)
    add_subdirectory(tests/fuzz)
endif()
if(HOLDCHECK_REFERENCE)
    add_subdirectory(bench)
endif()
