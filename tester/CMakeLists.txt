holdcheck_library(tester PUBLIC holdcheck_simulator holdcheck_prover PRIVATE deps::yaml)
