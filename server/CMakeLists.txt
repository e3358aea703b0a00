holdcheck_library(server PUBLIC holdcheck_commands nlohmann_json::nlohmann_json)
holdcheck_embed(holdcheck_server ${CMAKE_CURRENT_SOURCE_DIR}/meanings.tsv)
