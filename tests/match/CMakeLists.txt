# Matches, reloads, served files and hidden bodies, in virtual time on real folders.
tumble_test(match
    SOURCES control_test.cpp lobby_test.cpp reload_test.cpp visibility_test.cpp
    LIBRARIES test_process test_rig tumble::predict tumble::server)
