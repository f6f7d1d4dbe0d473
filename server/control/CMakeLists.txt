# Control scripts, and the part of a script's `world` that they share with rules. For the server and for prediction alike.
tumble_library(control
    exact_math.cpp
    input_table.cpp
    loaded_state.cpp
    script_control.cpp
    world_api.cpp)
target_link_libraries(tumble_control PUBLIC tumble::script PRIVATE tumble::physics PkgConfig::tumble_lua)
tumble_embed_lua(tumble_control script_control.lua)
tumble_embed_lua(tumble_control world_api.lua)
