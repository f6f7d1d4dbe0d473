tumble_test(bodies
    SOURCES edit_test.cpp mass_test.cpp surface_test.cpp water_test.cpp
    LIBRARIES tumble::physics)
