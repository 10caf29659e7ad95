TEST_FILES.btf += $(BUILD)/kernel/6.12.btf
