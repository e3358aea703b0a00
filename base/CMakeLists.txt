holdcheck_library(base PUBLIC deps::fmt PRIVATE Threads::Threads)
