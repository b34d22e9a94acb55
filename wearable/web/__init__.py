"""The caregiver's page: a small server-rendered Flask app that works offline."""
