holdcheck_library(commands
    PUBLIC holdcheck_linter holdcheck_prover holdcheck_explainer holdcheck_backtester holdcheck_tester
    PRIVATE nlohmann_json::nlohmann_json)
