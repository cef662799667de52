"""What hosts run around each prompt and tool call. To only record, a hook imports little more than `json`."""
