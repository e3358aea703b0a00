holdcheck_library(tester PUBLIC holdcheck_simulator PRIVATE deps::yaml)
