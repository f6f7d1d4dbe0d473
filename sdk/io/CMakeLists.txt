# Files, host names and TLS, for the programs at both ends.
tumble_library(io
    address_text.cpp
    make_token.cpp
    read_file.cpp
    resolve.cpp
    secret_files.cpp
    text_decoder.cpp
    tls.cpp)
target_link_libraries(tumble_io PUBLIC tumble::wire PRIVATE OpenSSL::SSL $<BUILD_INTERFACE:PkgConfig::tumble_rapidjson>)

if(WIN32)
    target_sources(tumble_io PRIVATE system_trust_windows.cpp)
    # Its headers must come in their own order.
    set_source_files_properties(system_trust_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_compile_definitions(tumble_io PRIVATE NOGDI NOMINMAX WIN32_LEAN_AND_MEAN)
    target_link_libraries(tumble_io PRIVATE $<BUILD_INTERFACE:Boost::headers> crypt32 ws2_32)
else()
    target_sources(tumble_io PRIVATE system_trust.cpp)
endif()
