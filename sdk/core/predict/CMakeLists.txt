# Prediction without I/O. It steps the same simulation as the server.
tumble_library(predict_core
    client_context.cpp
    event_matcher.cpp
    kinematic_path.cpp
    predicted_world.cpp
    prediction.cpp
    predictor.cpp
    reconciliation.cpp
    surroundings.cpp
    timeline.cpp)
target_link_libraries(tumble_predict_core PUBLIC tumble::client_core PRIVATE tumble::control tumble::sim)

# The public library: prediction and the client on real sockets.
add_library(tumble_predict INTERFACE)
add_library(tumble::predict ALIAS tumble_predict)
target_link_libraries(tumble_predict INTERFACE tumble::predict_core tumble::client)
