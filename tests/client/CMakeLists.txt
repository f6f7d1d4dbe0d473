# The client's core against a scripted server. Linking the core alone proves that it needs no library that does I/O.
tumble_test(client
    SOURCES
        handler_test.cpp
        version_test.cpp
    LIBRARIES tumble::client_core)
