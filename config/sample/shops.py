def is_sample_data_in() -> bool:
    return False
