# The client without I/O: it is handed packets and the time.
tumble_library(client_core
    client.cpp
    client_connection.cpp
    delay_line.cpp
    input_sender.cpp
    prediction_log.cpp
    replica.cpp
    replica_details.cpp
    replica_updater.cpp
    resume.cpp
    route.cpp
    unpacker.cpp)
target_link_libraries(tumble_client_core PUBLIC tumble::wire)
