tumble_library(session
    admin_requests.cpp
    authenticator.cpp
    checkpointer.cpp
    costs.cpp
    host.cpp
    host_statistics.cpp
    host_storage.cpp
    peer.cpp
    player_registry.cpp
    player_requests.cpp
    proxies.cpp
    reloader.cpp
    request_router.cpp
    server_action_runner.cpp
    world_registry.cpp
    world_scheduler.cpp)
target_link_libraries(tumble_session PUBLIC tumble::world)
