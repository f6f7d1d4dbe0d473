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
