holdcheck_library(api PUBLIC holdcheck_commands EXCLUDE example/main.cpp)
target_include_directories(holdcheck_api PUBLIC include)
target_compile_definitions(holdcheck_api PRIVATE HOLDCHECK_VERSION="${PROJECT_VERSION}")
