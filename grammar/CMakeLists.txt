holdcheck_library(grammar PUBLIC holdcheck_htcondor PRIVATE deps::antlr Threads::Threads)

holdcheck_grammar(holdcheck_grammar ClassAd.g4 parse_tree.cpp)
