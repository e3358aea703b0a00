holdcheck_library(readers
    PUBLIC holdcheck_evaluator
    PRIVATE Boost::headers nlohmann_json::nlohmann_json deps::antlr deps::pugixml deps::zlib deps::zstd)

file(GLOB_RECURSE tables CONFIGURE_DEPENDS *.conf)
holdcheck_embed(holdcheck_readers ${tables})

holdcheck_grammar(holdcheck_readers embedded/Host.g4 embedded/host_tokens.cpp)
