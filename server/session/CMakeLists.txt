tumble_library(session
    admin.cpp
    authenticator.cpp
    checkpointer.cpp
    costs.cpp
    host.cpp
    keeping.cpp
    peer.cpp
    playing.cpp
    proxies.cpp
    requests.cpp
    statistics.cpp
    worlds.cpp)
target_link_libraries(tumble_session PUBLIC tumble::world)
