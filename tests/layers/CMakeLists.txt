# Checks every #include against the layers of the source tree. It needs no build.
add_test(NAME Layers COMMAND /usr/bin/python3 -B -m unittest -v test_layers WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
