holdcheck_library(htcondor PUBLIC holdcheck_base)

file(GLOB tables CONFIGURE_DEPENDS *.tsv)
holdcheck_embed(holdcheck_htcondor ${tables})
