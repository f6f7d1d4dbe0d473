# Host names and TLS, for the sockets at both ends.
tumble_library(io
    address_text.cpp
    make_token.cpp
    resolve.cpp
    tls.cpp)
target_link_libraries(tumble_io PUBLIC tumble::wire PRIVATE OpenSSL::SSL)
