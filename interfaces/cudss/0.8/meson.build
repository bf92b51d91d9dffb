cudss_libraries += {abi: shared_library('cudss', cudss_sources, kwargs: cudss_options)}
