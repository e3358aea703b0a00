holdcheck_library(backtester PUBLIC holdcheck_simulator PRIVATE Threads::Threads)
