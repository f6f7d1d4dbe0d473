# Another project could not link sanitized libraries without their flags.
if(NOT TUMBLE_INSTALL OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    return()
endif()

# Other projects' builds of it must print what this one does.
add_executable(heap consumer/physics.cpp)
tumble_compile_options(heap)
target_link_libraries(heap PRIVATE tumble::physics)

add_test(NAME Install.Installed COMMAND /usr/bin/python3 -B -m unittest -v test_installed
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(Install.Installed PROPERTIES TIMEOUT 900
    ENVIRONMENT "TUMBLE_PROGRAMS=${PROJECT_BINARY_DIR}/bin;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/ops")
