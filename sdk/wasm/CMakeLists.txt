# Declares tumble_wasm, which links prediction and all below it into TUMBLE_WASM_MODULE.

# All is optimised for size. Exceptions are on where a Lua error or Qhull's can pass.
set(throwing -Oz -fwasm-exceptions)

tumble_sources_of(tumble_physics physics EXCEPT kernels simd workers)
# The inlining that the engine forces on g++ would only make this larger.
tumble_wasm_object(physics SOURCES small_sort.hpp ${physics} serial_workers.cpp
    OPTIONS -Oz -fno-exceptions -Dflatten=unused -Dalways_inline=unused)
tumble_wasm_object(kernels SOURCES highway_doubles.hpp ${PROJECT_SOURCE_DIR}/server/physics/solver/kernels.cpp
    OPTIONS -Oz -fno-exceptions -DHWY_COMPILE_ONLY_STATIC -Dflatten=unused -mllvm -pragma-unroll-threshold=0)

tumble_sources_of(tumble_sim sim)
tumble_wasm_object(sim SOURCES ${sim} OPTIONS -Oz -fno-exceptions)

tumble_sources_of(tumble_protocol protocol EXCEPT lines long_list)
tumble_wasm_object(protocol SOURCES ${protocol} OPTIONS ${throwing})

tumble_sources_of(tumble_script script EXCEPT restoring saving)
tumble_sources_of(tumble_control control)
tumble_wasm_object(script SOURCES ${script} ${control} OPTIONS ${throwing}
    INCLUDES ${PROJECT_BINARY_DIR}/server/script ${PROJECT_BINARY_DIR}/server/control)

# Calls of some of its functions appear only when code is generated, too late for link-time optimisation.
tumble_wasm_object(runtime SOURCES number_text.cpp runtime.cpp OPTIONS ${throwing} -fno-lto)

tumble_lua_sources(lua)
tumble_wasm_object(lua SOURCES lua_prefix.h ${lua} OPTIONS ${throwing} -w)

set(qhull io stat silence geom2 poly2 unused geom global libqhull mem merge poly qset random user usermem)
list(TRANSFORM qhull REPLACE "^(silence|unused)$" "qhull_\\1.h")
list(TRANSFORM qhull REPLACE "^[a-z2]+$" "${TUMBLE_WASM_SOURCES}/qhull/src/libqhull_r/\\0_r.c")
tumble_wasm_object(qhull LANGUAGE c SOURCES qhull_prefix.h ${qhull} OPTIONS -Oz -w)

set(engine script protocol runtime lua physics kernels sim qhull)
list(TRANSFORM engine REPLACE ".+" "${CMAKE_CURRENT_BINARY_DIR}/\\0.o")
add_custom_target(tumble_wasm_engine DEPENDS ${engine})
set_target_properties(tumble_wasm_engine PROPERTIES WASM_OBJECTS "${engine}")

tumble_sources_of(tumble_wire wire ONLY codec chunk details model packed_state spaces state)
tumble_wasm_object(wire SOURCES ${wire} OPTIONS -Oz -fno-exceptions)

tumble_sources_of(tumble_client_core client EXCEPT client client_connection delay_line resume route)
tumble_sources_of(tumble_predict_core predict EXCEPT predictor)
tumble_wasm_object(predict SOURCES ${client} ${predict} bridge.cpp exports.cpp OPTIONS -Oz -fno-exceptions -frtti)

tumble_wasm_module(tumble_wasm ${TUMBLE_WASM_MODULE} wire predict)
