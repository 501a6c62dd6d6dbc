cutcp_module(engine SOURCES engine.cpp self_test.cpp USES sorting)
