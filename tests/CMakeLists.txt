find_package(Catch2 REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
holdcheck_configure(test_support)
target_link_libraries(test_support PUBLIC Catch2::Catch2 nlohmann_json::nlohmann_json holdcheck_grammar)
target_compile_definitions(test_support PRIVATE
    HOLDCHECK_SOURCE_DIR="${PROJECT_SOURCE_DIR}" HOLDCHECK_BINARY="$<TARGET_FILE:holdcheck>")
set_target_properties(test_support PROPERTIES UNITY_BUILD OFF)
# Optimising test code costs far more time than it saves.
target_compile_options(test_support PUBLIC -O0)

foreach(folder ${HOLDCHECK_LIBRARIES} cli)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    if(NOT sources)
        continue()
    endif()
    add_executable(${folder}_tests ${sources})
    holdcheck_configure(${folder}_tests)
    target_link_libraries(${folder}_tests PRIVATE test_support holdcheck_${folder})
    add_test(NAME ${folder} COMMAND ${folder}_tests)
    set_tests_properties(${folder} PROPERTIES ENVIRONMENT "TZ=UTC;LC_ALL=C")
endforeach()
target_link_libraries(simulator_tests PRIVATE holdcheck_backtester)
if(TARGET cli_tests)
    add_dependencies(cli_tests holdcheck)
    # The longest starts first, or it would run alone at the end.
    set_tests_properties(cli PROPERTIES COST 100)
endif()

add_test(NAME installation COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installation.sh ${PROJECT_BINARY_DIR})
set_tests_properties(installation PROPERTIES ENVIRONMENT
    "CMAKE=${CMAKE_COMMAND};CMAKE_GENERATOR=${CMAKE_GENERATOR};CXX=${CMAKE_CXX_COMPILER};TZ=UTC")

add_test(NAME release COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/release.sh $<TARGET_FILE:holdcheck>)

find_package(Python3 3.11 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME pooltest COMMAND Python3::Interpreter -B -m unittest discover tests/pooltest
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    add_test(NAME python COMMAND Python3::Interpreter -B -m unittest discover tests/python
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(pooltest python PROPERTIES ENVIRONMENT
        "HOLDCHECK=$<TARGET_FILE:holdcheck>;PYTHONPATH=${PROJECT_SOURCE_DIR}/python")
endif()

if(HOLDCHECK_IS_PORTABLE)
    add_test(NAME portable COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/portable.sh $<TARGET_FILE:holdcheck>)
    # Where an ordinary user may not change the root folder.
    set_tests_properties(portable PROPERTIES SKIP_RETURN_CODE 77)
endif()

# The tests of code that starts threads, on their own, so that ThreadSanitizer need not build the rest.
file(GLOB_RECURSE threaded CONFIGURE_DEPENDS *.cpp)
list(FILTER threaded INCLUDE REGEX "/tests/(backtester/|cli/backtest)")
if(threaded AND HOLDCHECK_SANITIZE STREQUAL "thread")
    add_executable(threaded_tests ${threaded})
    holdcheck_configure(threaded_tests)
    target_link_libraries(threaded_tests PRIVATE test_support holdcheck_cli)
    add_dependencies(threaded_tests holdcheck)
endif()
