cutcp_module(direct SOURCES device_direct_sum.cpp direct_plan.cpp USES mesh)
