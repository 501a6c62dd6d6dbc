cutcp_test(model LABEL host SOURCES model_test.cpp USES model)
